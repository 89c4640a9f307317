import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { Explanation, Finding } from "@/lib/calls/explain";
import { CHECK_TITLES } from "./check-titles";

function Mark({ ok }: Pick<Finding, "ok">): ReactNode {
  const look = "mt-0.5 size-4 shrink-0";
  if (ok === null) return <CircleDashed role="img" aria-label="Decided later" className={`${look} text-muted`} />;
  if (ok) return <CircleCheck role="img" aria-label="Passes" className={`${look} text-success`} />;
  return <CircleX role="img" aria-label="Fails" className={`${look} text-danger`} />;
}

export function WhyAnswer({ explanation: { allowed, checks } }: { explanation: Explanation }): ReactNode {
  const isWrite = checks.some(({ name }) => name === "approval");
  const yes = isWrite ? "Allowed: it would become a Plan" : "Allowed: it would go to the App";
  const failed = checks.find(({ ok }) => ok === false);
  const no =
    failed?.name === "app_consent" ? "The gateway would let it through, but the App is likely to refuse" : "Refused";
  return (
    <>
      <Notice role="status" tone={allowed ? "success" : "danger"} title={allowed ? yes : no}>
        {failed?.detail}
      </Notice>
      <Card>
        <ol aria-label="Checks" className="divide-y">
          {checks.map(({ name, ok, detail }) => (
            <li key={name} className="flex gap-3 px-4 py-2">
              <Mark ok={ok} />
              <div className="grid min-w-0 flex-1 gap-x-4 md:grid-cols-[15rem_minmax(0,1fr)]">
                <span className="font-medium">{CHECK_TITLES[name]}</span>
                <span className={`wrap-anywhere ${ok === false ? "" : "text-muted"}`}>
                  <VisibleText text={detail} />
                </span>
              </div>
            </li>
          ))}
        </ol>
      </Card>
    </>
  );
}
