// npm runs this before it packs, which installing from a git address does too. It also runs it after installing a
// checkout's own dependencies, where a build would be a surprise.
import { runScript } from "./run.mjs";

const { INIT_CWD, npm_command } = process.env;
const isOwnInstall = INIT_CWD === process.cwd() && !["pack", "publish"].includes(npm_command);
if (!isOwnInstall) runScript("build.mjs");
