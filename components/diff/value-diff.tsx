import type { ReactNode } from "react";
import { isObject, type Json, own } from "@/lib/platform/json";
import { asLists, compareLists, sameJson } from "./compare";
import { Added, Arrow, Removed } from "./marks";
import { TextDiff } from "./text-diff";
import { Aside, isInstant, type Names, Value } from "./value";

type Look = { names?: Names; brief?: boolean };

function ListDiff({ lists, ...look }: Look & { lists: [Json[], Json[]] }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1">
      {compareLists(...lists).map(({ side, value }, at) => {
        const Item = { added: Added, removed: Removed, same: "span" as const }[side];
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: items may repeat
          <Item key={at} className={side === "same" ? "rounded-sm bg-hover px-1" : "py-0"}>
            {{ added: "+ ", removed: "− ", same: "" }[side]}
            <Value value={value} {...look} />
          </Item>
        );
      })}
    </span>
  );
}

/** One field's change. A side that is undefined does not exist: the record is new, or is deleted. */
export function ValueDiff({ before, after, ...look }: Look & { before?: Json; after?: Json }): ReactNode {
  const removed = before !== undefined && (
    <Removed>
      <Value value={before} {...look} />
    </Removed>
  );
  const added = after !== undefined && (
    <Added>
      <Value value={after} {...look} />
    </Added>
  );
  if (before === undefined || after === undefined) return removed || added;
  if (sameJson(before, after)) {
    return (
      <>
        <Value value={after} {...look} /> <Aside>unchanged</Aside>
      </>
    );
  }

  const lists = asLists(before, after);
  if (lists && lists.flat().length > 0) return <ListDiff lists={lists} {...look} />;
  const isProse = (value: Json): value is string =>
    typeof value === "string" && value !== "" && !isInstant(value) && own(look.names ?? {}, value) === undefined;
  if (isProse(before) && isProse(after)) return <TextDiff before={before} after={after} brief={look.brief} />;
  if (isObject(before) && isObject(after) && !("$step" in after)) {
    return (
      <span className="font-mono text-xs">
        <TextDiff before={JSON.stringify(before, null, 2)} after={JSON.stringify(after, null, 2)} brief={look.brief} />
      </span>
    );
  }
  return (
    <>
      {removed}
      <Arrow />
      {added}
    </>
  );
}
