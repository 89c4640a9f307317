import type { ReactNode } from "react";
import { Logo } from "./logo";

type Props = { title: string; description?: ReactNode; children?: ReactNode };

/** A page outside any tenant: sign-in, set-up, an invitation or an error. */
export function StandalonePage({ title, description, children }: Props): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center bg-canvas px-4 pt-[12dvh] pb-10">
      <p className="mb-6 flex items-center gap-2 font-semibold text-base tracking-tight">
        <Logo className="size-7" />
        Countersign
      </p>
      <div className="flex w-full max-w-sm flex-col gap-5 rounded-xl border bg-surface p-6 shadow-xs">
        <div className="wrap-anywhere">
          <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
