import type { ComponentProps, ReactNode } from "react";
import { formatNumber, formatTime, humanize } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import { isDigest } from "@/lib/contract/values";
import { isObject, type Json, own } from "@/lib/platform/json";

/** The names of the records that a field refers to, by id. */
export type Names = Readonly<Record<string, string>>;

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
const BRIEF_LENGTH = 280;

export function isInstant(text: string): boolean {
  return INSTANT.test(text) && !Number.isNaN(Date.parse(text));
}

/** Words of the console's own among values, set apart so that no value can pass for them. */
export function Aside({ children }: { children: ReactNode }): ReactNode {
  return <span className="font-normal text-muted italic">{children}</span>;
}

/** The name of a part of a value. */
export function Key({ name }: { name: string }): ReactNode {
  return (
    <Aside>
      <VisibleText text={humanize(name)} />
    </Aside>
  );
}

const SIGNS: Readonly<Record<string, string>> = { " ": "␣", "\t": "⇥", "\n": "↵", "\r": "" };

/** White space at the start or the end of a value cannot be seen, so it is shown by signs. */
export function Edged({ text, start = true, end = true }: { text: string; start?: boolean; end?: boolean }): ReactNode {
  const isBlank = (at: number): boolean => Object.hasOwn(SIGNS, text[at] ?? "");
  let [from, to] = [0, text.length];
  while (start && isBlank(from)) from++;
  while (end && to > from && isBlank(to - 1)) to--;
  const signs = (blank: string): ReactNode =>
    blank && (
      <span title="White space" className="font-mono text-warning">
        {[...blank].map((each) => SIGNS[each]).join("")}
      </span>
    );
  return (
    <>
      {signs(text.slice(0, from))}
      <VisibleText text={text.slice(from, to)} />
      {signs(text.slice(to))}
    </>
  );
}

/** A `brief` text is cut, and says by how much. */
export function Text({ text, brief, ...edges }: ComponentProps<typeof Edged> & { brief?: boolean }): ReactNode {
  if (!brief || text.length <= BRIEF_LENGTH) return <Edged text={text} {...edges} />;
  return (
    <>
      <VisibleText text={text.slice(0, BRIEF_LENGTH)} />
      <Aside>… {formatNumber(text.length - BRIEF_LENGTH)} more characters</Aside>
    </>
  );
}

/** A value that an earlier Step will give. */
function StepResult({ index, path, names }: { index: number; path: string; names: Names }): ReactNode {
  const name = own(names, `$step${index}${path}`);
  return name === undefined ? (
    <Aside>
      the result of Step {index + 1}, at <VisibleText text={path} />
    </Aside>
  ) : (
    <>
      <Text text={name} /> <Aside>from Step {index + 1}</Aside>
    </>
  );
}

export function Value({ value, names = {}, brief }: { value: Json; names?: Names; brief?: boolean }): ReactNode {
  if (value === null) return <Aside>none</Aside>;
  if (value === "") return <Aside>empty</Aside>;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) {
    if (value.length === 0) return <Aside>no items</Aside>;
    return value.map((item, at) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: items may repeat
      <span key={at}>
        {at > 0 && <Aside>, </Aside>}
        <Value value={item} names={names} brief={brief} />
      </span>
    ));
  }
  if (isDigest(value)) return <Aside>a large value of {formatNumber(value.bytes)} bytes, not kept</Aside>;
  if (isObject(value)) {
    if (typeof value.$step === "number")
      return <StepResult index={value.$step} path={String(value.path)} names={names} />;
    if (Object.keys(value).length === 0) return <Aside>no fields</Aside>;
    return Object.entries(value).map(([key, part], at) => {
      const hasParts = typeof part === "object" && part !== null;
      return (
        <span key={key}>
          {at > 0 && <Aside> · </Aside>}
          <Key name={key} /> {hasParts && <Aside>(</Aside>}
          <Value value={part} brief={brief} />
          {hasParts && <Aside>)</Aside>}
        </span>
      );
    });
  }
  const text = String(value);
  const name = own(names, text);
  if (name !== undefined) {
    return (
      <span title={`#${text}`}>
        <Text text={name} />
      </span>
    );
  }
  if (!isInstant(text)) return <Text text={text} brief={brief} />;
  return (
    <time dateTime={text} title={text}>
      {formatTime(text)}
    </time>
  );
}
