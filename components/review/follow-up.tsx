import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ApiError } from "@/components/api/client";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { usePlanCommands } from "@/components/plans/use-review";
import { Button, ButtonLink } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import { segmentsOf } from "@/lib/contract/values";
import type { Review } from "@/lib/plans/views/schemas";
import { recordName } from "@/lib/plans/words/step-words";

type Answer = TenantAnswer<"POST /plans/{id}/undo" | "POST /plans/{id}/repropose">;
type LeftOut = { index: number; reason: string };

/** Where no Step is left for a new Plan, the refusal lists them. */
function leftOutOf(answer: Answer | undefined, error: Error | null = null): LeftOut[] {
  if (answer) return "not_undone" in answer ? answer.not_undone : answer.left_out;
  const issues = error instanceof ApiError && error.code === "unsupported_operation" ? error.issues : [];
  return issues.map(({ path, message }) => ({ index: Number(segmentsOf(path)[1]), reason: message }));
}

/** What an Undo leaves as it is, of Steps that it otherwise takes back. */
function notRestoredOf(answer: Answer | undefined): LeftOut[] {
  return answer && "not_restored" in answer ? answer.not_restored : [];
}

/** Makes a new Plan and opens it, after saying which Steps it could not take. */
export function FollowUp({
  plan,
  command: name,
  children,
}: {
  plan: Review;
  command: "undo" | "repropose";
  children: ReactNode;
}): ReactNode {
  const { base } = useTenant();
  const router = useRouter();
  const commands = usePlanCommands();
  const follow = useMutation({
    mutationFn: (): Promise<Answer> => commands[name](plan.id, {}),
    onSuccess: (answer) =>
      leftOutOf(answer).length + notRestoredOf(answer).length === 0 && router.push(`${base}/plans/${answer.plan.id}`),
    onError: (error) => leftOutOf(undefined, error).length === 0 && toast.error(error.message),
  });
  const leftOut = leftOutOf(follow.data, follow.error);
  const notRestored = notRestoredOf(follow.data);
  const listed = [...leftOut, ...notRestored].sort((a, b) => a.index - b.index);
  const steps = plural(new Set(listed.map(({ index }) => index)).size, "Step");
  const undone = notRestored.length > 0 ? "undone in full" : "undone";
  return (
    <>
      <Button busy={follow.isPending} onClick={() => follow.mutate()}>
        {children}
      </Button>
      <Dialog
        open={listed.length > 0}
        onOpenChange={follow.reset}
        title={`${steps} cannot be ${name === "undo" ? undone : "proposed again"}`}
        description={
          follow.data
            ? `${notRestored.length > 0 ? "The rest is" : "The others are"} in a new Plan, which waits for approval like any other.`
            : "No new Plan was made."
        }
      >
        <ul className="mb-2 divide-y rounded-md border">
          {listed.map(({ index, reason }) => (
            <li key={`${index} ${reason}`} className="wrap-anywhere px-3 py-2">
              <p className="font-medium">
                Step {index + 1}: <VisibleText text={plan.steps[index] ? recordName(plan.steps[index]) : ""} />
              </p>
              <VisibleText text={reason} />
            </li>
          ))}
        </ul>
        {follow.data && (
          <DialogFooter>
            <ButtonLink variant="primary" href={`${base}/plans/${follow.data.plan.id}`}>
              Review the new Plan
            </ButtonLink>
          </DialogFooter>
        )}
      </Dialog>
    </>
  );
}
