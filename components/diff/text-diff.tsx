import { type ReactNode, useMemo, useState } from "react";
import { cn } from "@/components/ui/cn";
import { formatNumber } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import { compareWords, type Piece } from "@/lib/plans/words/compare";
import { ADDED_WORDS, Added, Arrow, REMOVED_WORDS, Removed } from "./marks";
import { Edged, Text } from "./value";

const SHORT = 200;

type Props = { before: string; after: string; brief?: boolean };

/** Short texts are shown whole, one after the other. Long ones are merged, with what is unchanged folded. */
export function TextDiff({ before, after, brief }: Props): ReactNode {
  const pieces = useMemo(() => compareWords(before, after).map((piece, key) => ({ ...piece, key })), [before, after]);
  if (before.length <= SHORT && after.length <= SHORT) {
    const words = (side: Piece<string>["side"], look: string): ReactNode =>
      pieces
        .filter((piece) => piece.side === side || piece.side === "same")
        .map((piece, at, shown) => (
          <span key={piece.key} className={piece.side === side && pieces.length > 2 ? look : undefined}>
            <Edged
              text={piece.value}
              start={at === 0 || (piece.side === side && piece.value.trim() === "")}
              end={at === shown.length - 1}
            />
          </span>
        ));
    return (
      <>
        <Removed>{words("removed", REMOVED_WORDS)}</Removed>
        <Arrow />
        <Added>{words("added", ADDED_WORDS)}</Added>
      </>
    );
  }
  return pieces.map(({ side, value, key }) => {
    if (side === "same") return <Unchanged key={key} text={value} context={brief ? 30 : 120} />;
    const Mark = side === "added" ? Added : Removed;
    return (
      <Mark key={key} className={cn(side === "added" ? ADDED_WORDS : REMOVED_WORDS, "px-0.5")}>
        <Text text={value} brief={brief} start={value.trim() === "" || key <= 1} end={key >= pieces.length - 2} />
      </Mark>
    );
  });
}

function Unchanged({ text, context }: { text: string; context: number }): ReactNode {
  const [open, setOpen] = useState(false);
  if (open || text.length < 3 * context) return <VisibleText text={text} />;
  const characters = [...text];
  if (characters.length <= 2 * context) return <VisibleText text={text} />;
  return (
    <>
      <VisibleText text={characters.slice(0, context).join("")} />
      <button
        type="button"
        className="mx-1 rounded bg-hover px-1.5 text-muted text-xs hover:text-ink"
        onClick={() => setOpen(true)}
      >
        {formatNumber(characters.length - 2 * context)} unchanged characters
      </button>
      <VisibleText text={characters.slice(-context).join("")} />
    </>
  );
}
