// Tests hash their usual password hundreds of times, and scrypt takes a third of a second each time, by design.
// Every other password costs what it does in production.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";

const { scrypt } = crypto;

crypto.scrypt = (password, salt, length, options, done) =>
  scrypt(password, salt, length, password === "a password for tests" ? { ...options, N: 16 } : options, done);
syncBuiltinESMExports();
