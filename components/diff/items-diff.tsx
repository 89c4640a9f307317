import type { ReactNode } from "react";
import { humanize } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { Change } from "@/lib/contract/catalog";
import { finderIn, itemsOf, keyOf, type MergedList, nameOf } from "@/lib/contract/records/merged-list";
import { filterKeys, unique } from "@/lib/contract/values";
import { sameJson } from "@/lib/plans/words/compare";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { Aside, Key, Value } from "./value";
import { ValueDiff } from "./value-diff";

type List = MergedList & Pick<Change, "item_names">;

/** Whether a line is about some items of a list that the App merges by key. */
export function isAboutItems<Line extends Change>(line: Line): line is Line & List {
  const sides = [line.before ?? [], line.after ?? []];
  return line.merge_by !== undefined && sides.every((side) => Array.isArray(side) && side.every(isObject));
}

function titleOf(list: List, item: Json): string {
  const key = keyOf(list, item);
  const name = own(list.item_names ?? {}, key ?? "") ?? nameOf(item);
  return name ?? (key === null ? "Item" : `${humanize(list.merge_by)} ${key}`);
}

/** An item without what its title says already. */
function contentOf(list: List, item: Json | undefined, title: string): JsonObject | undefined {
  if (!isObject(item)) return undefined;
  const hasKey = keyOf(list, item) !== null;
  return filterKeys(
    item,
    (member) => !(member === list.merge_by && hasKey) && !(member === "name" && item.name === title),
  );
}

type ItemProps = { title: string; members: string[]; show: (member: string) => ReactNode };

function Item({ title, members, show }: ItemProps): ReactNode {
  return (
    <span className="block">
      <span className="text-muted">
        <VisibleText text={title} />
        {members.length > 0 && ": "}
      </span>
      {members.map((member, at) => (
        <span key={member}>
          {at > 0 && <Aside> · </Aside>}
          {(members.length > 1 || member !== "value") && (
            <>
              <Key name={member} />{" "}
            </>
          )}
          {show(member)}
        </span>
      ))}
    </span>
  );
}

/** Items of a merged list, each under its name. */
export function Items({ list, items }: { list: List; items: Json[] }): ReactNode {
  if (items.length === 0) return <Aside>none</Aside>;
  return items.map((item, at) => {
    const title = titleOf(list, item);
    const content = contentOf(list, item, title) ?? {};
    const show = (member: string): ReactNode => <Value value={own(content, member) ?? null} />;
    // biome-ignore lint/suspicious/noArrayIndexKey: a new item has no key yet
    return <Item key={at} title={title} members={Object.keys(content)} show={show} />;
  });
}

/** The change of each item of a merged list, under the item's name. */
export function ItemsDiff({ line, brief }: { line: Change & List; brief?: boolean }): ReactNode {
  const [findOld, findNew] = [finderIn(line, line.before), finderIn(line, line.after)];
  const pairs = [
    ...itemsOf(line.after).map((item) => [findOld(item), item]),
    ...itemsOf(line.before).flatMap((item) => (findNew(item) ? [] : [[item, undefined]])),
  ];
  if (pairs.length === 0) return <Aside>no items</Aside>;
  return pairs.map(([old, item], at) => {
    const title = titleOf(line, old ?? item ?? null);
    const [before, after] = [old, item].map((side) => contentOf(line, side, title));
    const all = unique(Object.keys({ ...before, ...after }));
    const differing = all.filter((member) => !sameJson(own(before ?? {}, member), own(after ?? {}, member)));
    const show = (member: string): ReactNode => (
      <ValueDiff before={own(before ?? {}, member)} after={own(after ?? {}, member)} brief={brief} />
    );
    // biome-ignore lint/suspicious/noArrayIndexKey: a new item has no key yet
    return <Item key={at} title={title} members={differing.length > 0 ? differing : all} show={show} />;
  });
}
