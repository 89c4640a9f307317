import { checkConfiguration } from "@/lib/apply/check-configuration";
import { idleNamesInFile } from "@/lib/apply/idle-names";
import type { App } from "@/lib/contract/catalog";
import { compileContract, loadContract } from "@/lib/contract/compile/compile";
import { supportOf } from "@/lib/contract/compile/support-report";
import type { Issue } from "@/lib/platform/errors";
import { isObject, type Json } from "@/lib/platform/json";
import type { Checked } from "@/lib/platform/parse-input";
import { CommandError } from "./exit";
import { withSecretsFromEnv } from "./secrets-from-env";
import { asWarnings, readSourceFile } from "./source-file";

/** No configuration has one of these at its top, so a Contract is known for one even when it lacks "contract". */
const CONTRACT_KEYS = ["contract", "key", "resources"];

type Findings = { apps: App[]; warnings: Issue[] };

function examineConfiguration(document: Json): Checked<Findings> {
  // A check needs no secret, so it can run where the variables are not set.
  const checked = checkConfiguration(withSecretsFromEnv(document, () => "placeholder").document);
  if (!checked.ok) return checked;
  const apps = (checked.value.apps ?? []).flatMap((app) => (app.removed ? [] : loadContract(app.entry)));
  return { ok: true, value: { apps, warnings: idleNamesInFile(checked.value, apps) } };
}

function examineContract(document: Json): Checked<Findings> {
  const compiled = compileContract(document);
  return compiled.ok ? { ok: true, value: { apps: [compiled.value.app], warnings: [] } } : compiled;
}

function describeSupport(app: App): string[] {
  const { resources, left_out } = supportOf(app);
  return [
    `${app.name} (${app.key})`,
    ...resources.flatMap(({ key, supported, unsupported }) => [
      `  ${key}: ${supported.join(", ") || "no operation"}`,
      ...unsupported.map((operation) => `    no ${operation.key}: ${operation.reason}`),
    ]),
    ...left_out.map(({ key, reason }) => `  ${key} is left out: ${reason}`),
    "",
  ];
}

/** The report on a sound file. A faulty one ends the command, with every fault. */
export function checkFile(file: string): string {
  const { value, report } = readSourceFile(file);
  if (!isObject(value)) {
    throw new CommandError(
      `${file}: This is neither a Contract, which has "contract: 1", nor a configuration, which has sections such as "apps".`,
    );
  }
  if (value.openapi ?? value.swagger) {
    throw new CommandError(`${file}: This is an OpenAPI document. Make a Contract of it with \`countersign import\`.`);
  }
  const isContract = CONTRACT_KEYS.some((key) => Object.hasOwn(value, key));
  const checked = isContract ? examineContract(value) : examineConfiguration(value);
  if (!checked.ok) {
    const { length } = checked.issues;
    throw new CommandError(`${report(checked.issues)}\n${length} ${length === 1 ? "fault" : "faults"}.`);
  }
  const verdict = isContract
    ? "The Contract has no faults."
    : "The configuration has no faults. `countersign apply --dry-run` also checks the names that its entries refer to.";
  const { apps, warnings } = checked.value;
  const doubts = warnings.length > 0 ? [report(asWarnings(warnings))] : [];
  return [...apps.flatMap(describeSupport), ...doubts, verdict].join("\n");
}
