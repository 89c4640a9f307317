import { Send } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { useChange } from "@/components/forms/use-apply";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Select } from "@/components/ui/field";
import { humanize, plural } from "@/components/ui/format";
import { keysOf } from "@/components/ui/keys-of";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { toast } from "@/components/ui/toast";
import type { NoticeView } from "@/lib/notify/history";
import { CHANNELS, eventName } from "./words";

const TONES = { pending: "warning", sent: "success", skipped: "neutral", failed: "danger" } as const;

function NoticeRow({ notice }: { notice: NoticeView }): ReactNode {
  const tenant = useTenant();
  const retry = useChange(() => tenant.api("POST /notices/{id}/retry", { id: notice.id }).send({}));
  const { status, attempts, result, count, plan_id, next_attempt_at } = notice;
  const about = notice.events.map(eventName).join(", ") + (count > 1 ? ` (${count})` : "");
  return (
    <li className="grid grid-cols-[4rem_minmax(0,1fr)_auto] items-start gap-x-3 gap-y-1 px-4 py-2.5 md:grid-cols-[4rem_minmax(0,1fr)_minmax(0,1fr)_5.5rem]">
      <Badge tone={TONES[status]} className="justify-self-start">
        {humanize(status)}
      </Badge>
      <div>
        <p className="font-medium">
          {plan_id ? (
            <Link href={`${tenant.base}/plans/${plan_id}`} className="hover:underline">
              {about}
            </Link>
          ) : (
            about
          )}
        </p>
        <p className="wrap-anywhere text-muted text-xs">
          {CHANNELS[notice.channel]} to {notice.recipient}
        </p>
      </div>
      <div className="flex items-start justify-between gap-2 text-muted max-md:order-last max-md:col-span-2 max-md:col-start-2">
        <p>
          {result ?? "Queued."} {attempts > 1 && `${plural(attempts, "attempt")}. `}
          {result && next_attempt_at && (
            <>
              Next attempt: <RelativeTime time={next_attempt_at} />.
            </>
          )}
        </p>
        {notice.can_retry && (
          <Button
            size="sm"
            busy={retry.isPending}
            onClick={() => retry.mutate(undefined, { onError: ({ message }) => toast.error(message) })}
          >
            Send again
          </Button>
        )}
      </div>
      <RelativeTime time={notice.created_at} className="text-right text-muted" />
    </li>
  );
}

export function NoticeList(): ReactNode {
  const [filters, change] = useUrlFilters({ status: "" });
  const status = keysOf(TONES).find((key) => key === filters.status);
  const pages = usePages(useTenant().api("GET /notices", { status }), "notices", { refetchInterval: 3_000 });
  const filter = (
    <Select aria-label="Status" value={status ?? ""} onChange={(event) => change({ status: event.target.value })}>
      <option value="">Any status</option>
      {keysOf(TONES).map((key) => (
        <option key={key} value={key}>
          {humanize(key)}
        </option>
      ))}
    </Select>
  );
  return (
    <Card>
      <CardHeader title="Notices" description="The last 30 days." actions={filter} />
      <QueryState query={pages}>
        {(notices) =>
          notices.length === 0 ? (
            <EmptyState icon={Send} title={status ? "No notice has this status" : "Nothing has been sent"}>
              Each mail and webhook call is listed here with its result.
            </EmptyState>
          ) : (
            <ul aria-label="Notices" className="divide-y">
              {notices.map((notice) => (
                <NoticeRow key={notice.id} notice={notice} />
              ))}
            </ul>
          )
        }
      </QueryState>
      <LoadMore pages={pages} />
    </Card>
  );
}
