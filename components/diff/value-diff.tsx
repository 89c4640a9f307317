import type { ReactNode } from "react";
import { isDigest } from "@/lib/contract/values";
import { asLists, compareLists, sameJson } from "@/lib/plans/words/compare";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { Added, Arrow, Removed } from "./marks";
import { TextDiff } from "./text-diff";
import { Aside, isInstant, Key, type Names, Value } from "./value";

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

function ObjectDiff({ before, after, brief }: { before: JsonObject; after: JsonObject; brief?: boolean }): ReactNode {
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const differing = keys.filter((key) => !sameJson(own(before, key), own(after, key)));
  return (
    <span className="inline-flex flex-col gap-1 border-l pl-2 align-top">
      {differing.map((key) => (
        <span key={key}>
          <Key name={key} /> <ValueDiff before={own(before, key)} after={own(after, key)} brief={brief} />
          {!Object.hasOwn(after, key) && <Aside> left out</Aside>}
        </span>
      ))}
      {differing.length < keys.length && <Aside>{keys.length - differing.length} more unchanged</Aside>}
    </span>
  );
}

/** One field's change. A side that is undefined does not exist: the record is new, or is deleted. */
export function ValueDiff({ before, after, ...look }: Look & { before?: Json; after?: Json }): ReactNode {
  if (before !== undefined && after !== undefined && sameJson(before, after)) {
    return (
      <>
        <Value value={after} {...look} /> <Aside>unchanged</Aside>
      </>
    );
  }
  const lists = asLists(before ?? null, after === undefined ? [] : after);
  if (lists && lists.flat().length > 0) return <ListDiff lists={lists} {...look} />;
  const isProse = (value: Json | undefined): value is string =>
    typeof value === "string" && value !== "" && !isInstant(value) && own(look.names ?? {}, value) === undefined;
  if (isProse(before) && isProse(after)) return <TextDiff before={before} after={after} brief={look.brief} />;
  if (isObject(before) && isObject(after) && !("$step" in after) && ![before, after].some(isDigest))
    return <ObjectDiff before={before} after={after} brief={look.brief} />;
  return (
    <>
      {before !== undefined && (
        <Removed>
          <Value value={before} {...look} />
        </Removed>
      )}
      {before !== undefined && after !== undefined && <Arrow />}
      {after !== undefined && (
        <Added>
          <Value value={after} {...look} />
        </Added>
      )}
    </>
  );
}
