import type { App } from "@/lib/contract/catalog";
import { type Contract, contractSchema } from "@/lib/contract/schema/contract";
import { isWithin } from "@/lib/contract/values";
import type { Issue } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";
import { type Checked, checkInput } from "@/lib/platform/parse-input";
import { buildApp, supportedOperations } from "./build-app";
import { checkDeclarations } from "./check-declarations";
import { checkLinks } from "./check-links";
import { restrictionsOf } from "./restrictions";
import { salvage } from "./salvage";

const MOST_OPERATIONS = 5000;
const DEEPEST_DOCUMENT = 128;
/** Past this, looking for faults of other kinds would cost more than it helps. */
const MOST_FAULTS_SALVAGED = 200;

/** YAML's aliases can make a document that holds itself, which this finds too. */
function nestsTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > DEEPEST_DOCUMENT || Object.values(value).some((member) => nestsTooDeep(member, depth + 1));
}

function sizeIssues(app: App): Issue[] {
  const count = [...app.resources.values()].flatMap(supportedOperations).length;
  const message = `It has ${count} operations, and the limit is ${MOST_OPERATIONS}. Split it into several Apps.`;
  return count > MOST_OPERATIONS ? [{ path: "/resources", message }] : [];
}

/** The faults in the sound parts of a document of the wrong shape. */
function furtherIssues(document: unknown): Issue[] {
  const rest = salvage(document as Json);
  if (!rest) return [];
  const located = (issues: Iterable<Issue>): Issue[] =>
    [...issues].map((issue) => ({ ...issue, path: rest.locate(issue.path) }));
  // A link to something that was cut out is no fault of its own. Names and guides can point anywhere.
  const mayFollowFromCut = ({ path }: Issue): boolean => {
    const owner = /^\/(resources|tools)\/\d+/.exec(path)?.[0] ?? "";
    const pointsAnywhere = /\/(parent|references)$/.test(path);
    return rest.lost.some((cut) => isWithin(cut, owner) || (pointsAnywhere && /^\/resources\/\d+$/.test(cut)));
  };
  const links = located(checkLinks(rest.contract, loadContract(rest.contract)));
  return [...located(checkDeclarations(rest.contract)), ...links.filter((issue) => !mayFollowFromCut(issue))];
}

/** Checks a Contract from outside. It is refused whole, with every fault, or compiled whole. */
export function compileContract(document: unknown): Checked<{ contract: Contract; app: App }> {
  if (nestsTooDeep(document, 1)) {
    return {
      ok: false,
      issues: [{ path: "", message: `It nests deeper than ${DEEPEST_DOCUMENT} levels. Flatten it.` }],
    };
  }
  const parsed = checkInput(contractSchema, document);
  if (!parsed.ok) {
    const further = parsed.issues.length > MOST_FAULTS_SALVAGED ? [] : furtherIssues(document);
    return { ok: false, issues: [...parsed.issues, ...further] };
  }
  const { disabled: _, ...contract } = parsed.value;
  const app = loadContract(contract);
  const issues = [...sizeIssues(app), ...checkDeclarations(contract), ...checkLinks(contract, app)];
  return issues.length > 0 ? { ok: false, issues } : { ok: true, value: { contract, app } };
}

/** For a stored revision, which has passed before. Checks added since then must not take a running App away. */
export function loadContract(contract: Contract): App {
  return buildApp(contract, restrictionsOf([contract]));
}
