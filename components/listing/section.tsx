import type { ReactNode } from "react";

type Props = { title: string; description?: ReactNode; children: ReactNode };

/** A heading above one of several lists on a page. */
export function Section({ title, description, children }: Props): ReactNode {
  return (
    <section className="mt-2 flex min-w-0 flex-col gap-2">
      <div>
        <h2 className="font-semibold">{title}</h2>
        {description && <p className="text-muted">{description}</p>}
      </div>
      {children}
    </section>
  );
}
