import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { formatNumber, humanize, plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { visible } from "@/components/ui/visible-text";
import type { ConfigChange } from "@/lib/apply/applying";
import type { LocatedIssue } from "@/lib/contract/schema/source";

const MOST_SHOWN = 200;

const ACTIONS = {
  created: { sign: "+", verb: "create", tone: "success" },
  updated: { sign: "~", verb: "change", tone: "warning" },
  removed: { sign: "−", verb: "remove", tone: "danger" },
} as const;

function More({ count }: { count: number }): ReactNode {
  return count > MOST_SHOWN && <li className="py-1.5 text-muted">and {formatNumber(count - MOST_SHOWN)} more</li>;
}

type OnShow = { onShow: (line: number) => void };

function Located({ issues, onShow }: { issues: LocatedIssue[] } & OnShow): ReactNode {
  return (
    <ul>
      {issues.slice(0, MOST_SHOWN).map(({ line, path, message }) => (
        <li key={`${line} ${path} ${message}`} className="wrap-anywhere py-0.5">
          <button type="button" className="link mr-2" onClick={() => onShow(line)}>
            Line {line}
          </button>
          {path && <span className="mr-1 font-mono text-xs">{visible(path)}</span>} {visible(message)}
        </li>
      ))}
      <More count={issues.length} />
    </ul>
  );
}

export function Warnings({ warnings, onShow }: { warnings: LocatedIssue[] } & OnShow): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warning" title={plural(warnings.length, "warning")}>
      <Located issues={warnings} onShow={onShow} />
    </Notice>
  );
}

export function Faults({ faults, onShow }: { faults: LocatedIssue[] } & OnShow): ReactNode {
  return (
    <Notice tone="danger" role="alert" title={`${plural(faults.length, "fault")}. Nothing was changed.`}>
      <Located issues={faults} onShow={onShow} />
    </Notice>
  );
}

/** Totals first, and then removals, which must not be lost in a long list. */
export function Changes({ changes, applied }: { changes: ConfigChange[]; applied: boolean }): ReactNode {
  if (changes.length === 0)
    return (
      <Notice role="status" title="No changes">
        The tenant already matches this configuration.
      </Notice>
    );
  const groups = (["removed", "updated", "created"] as const).map((action) =>
    changes.filter((each) => each.action === action),
  );
  const totals = Object.entries(ACTIONS).flatMap(([action, { verb }]) => {
    const count = changes.filter((each) => each.action === action).length;
    return count === 0 ? [] : `${formatNumber(count)} ${applied ? `${verb}d` : `to ${verb}`}`;
  });
  return (
    <div>
      <Notice
        role="status"
        tone={applied ? "success" : "accent"}
        title={`${applied ? "Applied" : "Dry run"}: ${totals.join(", ")}`}
      />
      <ul aria-label="Changes" className="mt-1 divide-y">
        {groups
          .flat()
          .slice(0, MOST_SHOWN)
          .map(({ action, kind, name, detail }) => (
            <li key={`${kind} ${name}`} className="flex flex-wrap items-center gap-x-3 py-1.5">
              <Badge tone={ACTIONS[action].tone} className="w-20">
                {ACTIONS[action].sign} {humanize(ACTIONS[action].verb)}
              </Badge>
              <span className="w-24 text-muted">{humanize(kind)}</span>
              {name !== kind && <span className="wrap-anywhere font-medium">{name}</span>}
              {detail?.secret_changed === true && <Badge>Sets its credential</Badge>}
              {detail?.disabled === true && <Badge>Disabled</Badge>}
            </li>
          ))}
        <More count={changes.length} />
      </ul>
    </div>
  );
}
