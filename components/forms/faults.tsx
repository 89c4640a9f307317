import type { ReactNode } from "react";
import { ApiError, issueAt } from "@/components/api/client";
import { FormError, Notice } from "@/components/ui/notice";
import { Conflict, ConflictNotice } from "./conflict";

/** What the API said about one part of a form, by its path within that form. */
export type FaultAt = (path: string) => string | undefined;

export function faultsUnder(error: unknown, prefix: string): FaultAt {
  return (path) => issueAt(error, `${prefix}/${path}`);
}

/** Why a form was refused, without JSON Pointers. Faults are listed only while no field of the form shows one. */
export function FaultSummary({
  error,
  title = "Nothing was changed",
}: {
  error: Error | null;
  title?: string;
}): ReactNode {
  if (error instanceof Conflict) return <ConflictNotice conflict={error} />;
  if (!(error instanceof ApiError) || error.issues.length === 0) return <FormError error={error} />;
  return (
    <Notice tone="danger" role="alert" title={title}>
      <p className="hidden [form:has([aria-invalid])_&]:block">Correct what is marked, and try again.</p>
      <ul className="[form:has([aria-invalid])_&]:hidden">
        {[...new Set(error.issues.map(({ message }) => message))].map((message) => (
          <li key={message}>{message}</li>
        ))}
      </ul>
    </Notice>
  );
}
