"""Java: JUnit, TestNG, AssertJ, Hamcrest, Truth, Mockito and the web and reactive test clients."""
