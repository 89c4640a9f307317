import type { ReactNode } from "react";
import { Td, Tr } from "@/components/ui/table";
import { When } from "./cells";

type Props = { number: number; made: { created_at: string; created_by: string }; children: ReactNode };

/** One row of a history: its number, what it holds, and when and by whom it was made. */
export function RevisionRow({ number, made, children }: Props): ReactNode {
  return (
    <Tr className="*:py-2.5 *:align-top">
      <Td className="w-0 font-medium tabular-nums">{number}</Td>
      <Td>{children}</Td>
      <Td className="w-1/4">
        <When time={made.created_at} />
        <p className="wrap-anywhere text-muted text-xs">{made.created_by}</p>
      </Td>
    </Tr>
  );
}
