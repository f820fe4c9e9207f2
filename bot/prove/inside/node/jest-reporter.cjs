// Jest prints through a default reporter unless it is given one.
module.exports = class {};
