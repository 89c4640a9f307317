// What the scripts share. It uses only Node itself, because it also runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };

/** Runs a program, and ends this process if it fails. */
export function run(program, ...args) {
  const { status } = spawnSync(program, args, {
    stdio: "inherit",
    env,
    shell: program === "npm" && process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}

export function runScript(name, ...args) {
  run(process.execPath, `scripts/${name}`, ...args);
}

export function runBin(packageName, name, ...args) {
  const { bin } = JSON.parse(readFileSync(`node_modules/${packageName}/package.json`, "utf8"));
  run(process.execPath, `node_modules/${packageName}/${bin[name] ?? bin}`, ...args);
}

/** Installs the dependencies unless they are newer than the lock file. */
export function install() {
  const stamp = "node_modules/.package-lock.json";
  if (existsSync(stamp) && statSync(stamp).mtimeMs >= statSync("package-lock.json").mtimeMs) return;
  run("npm", "ci", "--include=dev", "--no-audit", "--no-fund");
}
