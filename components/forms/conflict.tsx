import type { ReactNode } from "react";
import { LineChanges } from "@/components/listing/line-changes";
import { formatTime, humanize } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { unique } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { isSame, itemsOf, nameOf } from "./rows";

/** A save that was refused because someone else came first. `now` is null where they removed the entry. */
export class Conflict extends Error {
  readonly read: JsonObject;
  readonly now: JsonObject | null;
  /** The lists of which the draft has taken in nothing of theirs. Null where there is nothing left to save over. */
  readonly uncombined: readonly string[] | null;

  constructor(deed: string, read: object, now: object | null, uncombined: readonly string[] | null = null) {
    super(`Someone else has ${deed} meanwhile`);
    this.read = read as JsonObject;
    this.now = now as JsonObject | null;
    this.uncombined = uncombined;
  }
}

type Line = { label: string; before: string; after: string };

/** The forms' words for keys. An empty one adds nothing to what is within it. */
const LABELS: Record<string, string> = {
  manifest: "",
  settings: "",
  base_url: "Address",
  plan_values_days: "Days",
  timeout_ms: "Time limit in ms",
  secret_type: "Kind of credential",
  secret_set_at: "Credential set",
};

/** Under these, the keys are names that people gave. */
const NAMING = ["attributes", "bindings", "context", "contracts", "headers"];

function inWords(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) return value.map(inWords).join(value.some(isObject) ? " · " : ", ");
  if (isObject(value)) {
    const parts = Object.entries(value).map(([key, each]) => [humanize(key), inWords(each)]);
    return parts.flatMap(([name, words]) => (words ? `${name}: ${words}` : [])).join("; ");
  }
  const text = String(value);
  if (/^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text)) return formatTime(text);
  return text.replace(/^crn:countersign:[\w-]+:service\//, "").replace(/^v1:(\w{8})\w{56}$/, "$1");
}

function changedItems(label: string, old: Json[], now: Json[]): Line[] {
  const [before, after] = [itemsOf(old), itemsOf(now)];
  const lines = unique([...before.keys(), ...after.keys()]).flatMap((id) => {
    const name = nameOf(after.get(id) ?? before.get(id)) ?? (after.has(id) ? "added" : "removed");
    return changedLines(`${label}, ${name}`, before.get(id), after.get(id));
  });
  if (lines.length > 0) return lines;
  const order = (list: Json[]): string => inWords(list.map((item) => nameOf(item) ?? item));
  return [{ label: `${label}, order`, before: order(old), after: order(now) }];
}

function changedLines(label: string, old: Json | undefined, now: Json | undefined, areNames = false): Line[] {
  if (isSame(old, now)) return [];
  if (Array.isArray(old) && Array.isArray(now)) return changedItems(label, old, now);
  if (!isObject(old) || !isObject(now)) return [{ label, before: inWords(old), after: inWords(now) }];
  return unique([...Object.keys(old), ...Object.keys(now)]).flatMap((key) => {
    const name = areNames ? key : (own(LABELS, key) ?? humanize(key));
    return changedLines([label, name].filter(Boolean).join(", "), own(old, key), own(now, key), NAMING.includes(key));
  });
}

function Changes({ read, now }: { read: JsonObject; now: JsonObject }): ReactNode {
  const lines = changedLines("", read, { ...read, ...now, version: read.version ?? null });
  if (lines.length === 0) return <p>A secret has been replaced.</p>;
  const side = (label: string, words: string): Record<string, string> => (words ? { [label]: words } : {});
  return lines.map(({ label, before, after }) => (
    <LineChanges key={label + before + after} before={side(label, before)} after={side(label, after)} />
  ));
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function ConflictNotice({ conflict: { message, read, now, uncombined } }: { conflict: Conflict }): ReactNode {
  return (
    <Notice tone="warning" role="alert" title={message}>
      {now && (
        <div className="my-1 max-h-48 overflow-y-auto">
          <Changes read={read} now={now} />
        </div>
      )}
      {uncombined?.map((list) => (
        <p key={list} className="font-medium">
          You both changed {list}, and the two lists cannot be combined. Yours replaces theirs.
        </p>
      ))}
      <p ref={bringIntoView}>
        {uncombined
          ? "Nothing was saved, and anything that you entered is kept. If you confirm again, their change stays, except where yours replaces it."
          : "Nothing was saved, so it stays removed."}
      </p>
    </Notice>
  );
}
