"""Go: `testing`, testify, gomock, Ginkgo and Gomega."""
