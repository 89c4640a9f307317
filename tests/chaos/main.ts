// npm run chaos -- [--steps 5000] [--seed 1] [--without-mark]
import { parseArgs } from "node:util";
import { runChaos } from "./run";

const { values: flags } = parseArgs({
  options: {
    steps: { type: "string", default: "5000" },
    seed: { type: "string", default: "1" },
    "without-mark": { type: "boolean" },
    short: { type: "boolean" },
  },
});
const steps = Number(flags.short ? 400 : flags.steps);
if (!Number.isInteger(steps) || steps < 1) throw new Error("--steps must be a whole number above zero.");

function tally(names: string[]): string {
  return [...new Set(names)]
    .sort()
    .map((name) => `${names.filter((each) => each === name).length} ${name}`)
    .join(", ");
}

console.log(`Seed ${flags.seed}: ${steps} approved Steps, and more in Plans that are rejected or cancelled.`);
const { havoc, statuses, writes, violations, openPlans, chain } = await runChaos({
  steps,
  seed: flags.seed,
  strikeEvery: Math.ceil(steps / (steps < 1_000 ? 9 : 40)),
  hasMark: !flags["without-mark"],
  onPlanEnded: (ended, all) => ended % 100 === 0 && console.log(`  ${ended} of ${all} Plans have ended`),
});

const harm = Object.entries(havoc).map(([name, count]) => `${count} × ${name}`);
console.log(`Havoc: ${harm.join(", ")}`);
console.log(`Steps: ${tally(statuses)}`);
console.log(`App: ${writes.received} writes received, ${writes.applied} applied`);
console.log(
  `Gateway: ${openPlans} Plans open, audit chain of ${chain.events} events ${chain.broken ? "BROKEN" : "whole"}`,
);
for (const { kind, about } of violations.slice(0, 20)) console.log(`  ${kind}: ${about}`);
console.log(
  `Violations: ${tally(violations.map(({ kind }) => kind)) || "none"}, after ${Math.round(process.uptime())} s`,
);
process.exit(violations.length > 0 || openPlans > 0 || chain.broken ? 1 : 0);
