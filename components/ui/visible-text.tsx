import type { ReactNode } from "react";
import { codePoint, UNSEEN } from "@/lib/platform/words";

export { visible } from "@/lib/platform/words";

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
