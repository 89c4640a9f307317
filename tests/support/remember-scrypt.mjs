// Tests check the same few passwords hundreds of times, and scrypt takes a third of a second each time, by design.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { promisify } from "node:util";

const scrypt = promisify(crypto.scrypt);
const keys = new Map();

crypto.scrypt = (password, salt, length, options, done) => {
  const inputs = JSON.stringify([password, salt, length, options]);
  if (!keys.has(inputs)) keys.set(inputs, scrypt(password, salt, length, options));
  keys.get(inputs).then((key) => done(null, key), done);
};
syncBuiltinESMExports();
