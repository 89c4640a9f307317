// Takes a fresh clone to a built one.
import { install, runScript } from "./run.mjs";

install();
runScript("build.mjs");
