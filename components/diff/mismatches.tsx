import type { ComponentProps, ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Mismatch } from "@/lib/contract/catalog";
import { ChangeList } from "./change-list";

type Props = { mismatches: readonly Mismatch[] } & Pick<ComponentProps<typeof ChangeList>, "labels" | "names">;

/** What a read back found: values that are not as approved, and apart from them, what changed unasked. */
export function Mismatches({ mismatches, ...words }: Props): ReactNode {
  const notice = (title: string, lines: readonly Mismatch[]): ReactNode =>
    lines.length > 0 && (
      <Notice tone="warning" title={title}>
        <ChangeList
          changes={lines.map(({ expected, actual, ...line }) => ({ ...line, before: expected, after: actual }))}
          {...words}
        />
      </Notice>
    );
  return (
    <>
      {notice(
        "What was approved, and what the App holds instead:",
        mismatches.filter((line) => !line.outside_diff),
      )}
      {notice(
        "Not in the diff, but changed since just before the write, by the App or by someone else:",
        mismatches.filter((line) => line.outside_diff),
      )}
    </>
  );
}
