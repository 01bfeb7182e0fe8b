// CommonJS, because only a plain `require` is both bundled and put off until it is called.
exports.loadLmdb = () => require("lmdb");
