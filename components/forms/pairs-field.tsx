import type { ReactNode } from "react";
import { Input } from "@/components/ui/field";
import { RowList, refuseRepeat } from "./row-list";

export type Pair = { name: string; value: string };

export function toPairs(values: Readonly<Record<string, unknown>>): Pair[] {
  return Object.entries(values).map(([name, value]) => ({ name, value: String(value) }));
}

/** A value that was not edited keeps the type that it has in `stored`. Empty rows are left out. */
export function fromPairs<Value = string>(
  pairs: readonly Pair[],
  stored: Readonly<Record<string, Value>> = {},
): Record<string, Value | string> {
  const filled = pairs.map(({ name, value }) => [name.trim(), value.trim()] as const).filter((pair) => pair.join(""));
  return Object.fromEntries(
    filled.map(([name, value]) => [name, String(stored[name]) === value ? (stored[name] ?? value) : value]),
  );
}

type Props = {
  label: string;
  noun: string;
  hint?: ReactNode;
  error?: string;
  pairs: readonly Pair[];
  onChange: (pairs: Pair[]) => void;
};

/** Names and their values, such as headers or attributes. */
export function PairsField({ pairs, ...list }: Props): ReactNode {
  return (
    <RowList {...list} rows={pairs} blank={{ name: "", value: "" }}>
      {({ bind }, at) => (
        <>
          <Input
            ref={refuseRepeat(pairs, at)}
            aria-label={`Name of ${list.noun} ${at + 1}`}
            placeholder="Name"
            className="basis-2/3"
            {...bind("name")}
          />
          <Input aria-label={`Value of ${list.noun} ${at + 1}`} placeholder="Value" {...bind("value")} />
        </>
      )}
    </RowList>
  );
}
