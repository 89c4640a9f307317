import { useMutation } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import type { ChainReport } from "@/lib/audit/verify-chain";

function Report({ report: { events, head, broken } }: { report: ChainReport }): ReactNode {
  if (broken) {
    return (
      <Notice tone="danger" title={`The chain is broken at link ${broken.sequence}`}>
        {broken.detail} Compare the log with a backup from there on.
      </Notice>
    );
  }
  return (
    <>
      <Notice tone="success" title={`The chain of ${plural(events, "event")} is intact`} />
      <p className="text-muted">
        Save this command somewhere else. Run it later to check that the log has not been rewritten.
      </p>
      <CodeBlock code={`countersign audit verify --expect ${head}`} />
    </>
  );
}

export function VerifyChain(): ReactNode {
  const { api } = useTenant();
  const verify = useMutation({
    mutationFn: () => api("GET /audit/verify").send(),
    onError: (error) => toast.error(error.message),
  });
  return (
    <>
      <Button busy={verify.isPending} onClick={() => verify.mutate()}>
        <ShieldCheck />
        Verify
      </Button>
      <Dialog
        open={verify.isSuccess}
        onOpenChange={verify.reset}
        title="The hash chain"
        description="Each event includes a hash of the one before it, so a change to the log shows. Agents' calls are not in the chain."
      >
        <div className="flex flex-col gap-3 pb-2">{verify.data && <Report report={verify.data} />}</div>
      </Dialog>
    </>
  );
}
