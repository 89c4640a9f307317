import { BookOpen, Search } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { formatNumber } from "@/components/ui/format";
import { Kbd } from "@/components/ui/kbd";
import { AccountMenu } from "./account-menu";
import { SECTIONS } from "./navigation-item";
import { TenantSwitcher } from "./tenant-switcher";
import { useNavigation, usePlanCounts } from "./use-navigation";

const ENTRY =
  "flex h-7.5 items-center gap-2 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-ink focus-visible:-outline-offset-2 aria-[current]:bg-hover aria-[current]:text-ink max-md:h-10";

export function Sidebar({ onSearch, onNavigate }: { onSearch: () => void; onNavigate?: () => void }): ReactNode {
  const { base } = useTenant();
  const items = useNavigation();
  const counts = usePlanCounts();
  const here = `${usePathname()}/`;
  const sections = SECTIONS.filter((section) => items.some((item) => item.section === section));

  return (
    <div className="flex h-full flex-col gap-2 p-2">
      <TenantSwitcher />
      <button
        type="button"
        onClick={onSearch}
        className="flex h-8 shrink-0 items-center gap-2 rounded-md border bg-surface px-2 text-muted hover:text-ink"
      >
        <Search className="size-3.5" />
        Go to…
        <Kbd aria-hidden className="ml-auto max-md:hidden">
          {navigator.userAgent.includes("Mac") ? "⌘ K" : "Ctrl K"}
        </Kbd>
      </button>
      <nav aria-label="Main" className="flex-1 overflow-y-auto">
        {sections.map((section) => (
          <div key={section} className="mt-2 mb-3 flex flex-col gap-px">
            <p className="px-2 pb-1 font-medium text-muted text-xs">{section}</p>
            {items
              .filter((item) => item.section === section)
              .map(({ path, covers = [], label, icon: Icon, count }) => (
                <Link
                  key={path}
                  href={base + path}
                  prefetch={false}
                  onClick={onNavigate}
                  aria-current={
                    [path, ...covers].some((each) => here.startsWith(`${base}${each}/`)) ? "page" : undefined
                  }
                  className={ENTRY}
                >
                  <Icon className="size-4" strokeWidth={1.75} />
                  {label}
                  {count && counts?.[count] ? (
                    <span className="ml-auto text-xs tabular-nums">{formatNumber(counts[count])}</span>
                  ) : null}
                </Link>
              ))}
          </div>
        ))}
        <Link href="/reference" prefetch={false} className={ENTRY}>
          <BookOpen className="size-4" strokeWidth={1.75} />
          API reference
        </Link>
      </nav>
      <AccountMenu />
    </div>
  );
}
