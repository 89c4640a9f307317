import type { ReactNode } from "react";

/** Controls, format characters such as direction overrides, fillers, and spaces that pass for the ordinary one. */
const UNSEEN = /((?![\t\n ]|\r\n)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** The same as a string, for labels and options, which cannot hold elements. */
export function visible(text: string): string {
  return text
    .split(UNSEEN)
    .map((part, at) => (at % 2 === 0 ? part : `[${codePoint(part)}]`))
    .join("");
}

/** Text from an agent or an App. A character that would hide or reorder text is replaced by its code point. */
export function VisibleText({ text }: { text: string }): ReactNode {
  if (!UNSEEN.test(text)) return text;
  return text.split(UNSEEN).map((part, at) =>
    at % 2 === 0 ? (
      part
    ) : (
      <span
        // biome-ignore lint/suspicious/noArrayIndexKey: parts of a text have no identity but their place
        key={at}
        title="An invisible character"
        className="mx-px inline-block rounded-sm border border-warning bg-warning-soft px-0.5 font-mono font-normal text-[10px] text-warning leading-3.5"
      >
        {codePoint(part)}
      </span>
    ),
  );
}
