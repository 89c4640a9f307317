import { Command } from "cmdk";
import { Building2, FileDiff, LogOut, type LucideIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { signOut } from "@/components/sign-in/sign-out";
import { CENTERED_MODAL, Modal, ModalTitle } from "@/components/ui/dialog";
import { visible } from "@/components/ui/visible-text";
import { THEMES } from "./account-menu";
import { setTheme } from "./theme";
import { useNavigation } from "./use-navigation";

type Entry = { key: string; label: string; note?: string; icon: LucideIcon; run: () => void };

function useEntries(): Record<string, Entry[]> {
  const tenant = useTenant();
  const router = useRouter();
  const awaiting = useApi(tenant.api("GET /plans", { approval: "awaiting" })).data?.plans ?? [];
  const link = (key: string): Pick<Entry, "key" | "run"> => ({ key, run: () => router.push(key) });
  return {
    Pages: useNavigation().map(({ path, label, icon }) => ({ ...link(tenant.base + path), label, icon })),
    "Awaiting a decision": awaiting.map((plan) => ({
      ...link(`${tenant.base}/plans/${plan.id}`),
      label: visible(plan.title),
      note: plan.agent,
      icon: FileDiff,
    })),
    Tenants: tenant.me.tenants
      .filter(({ slug }) => slug !== tenant.slug)
      .map(({ slug, name }) => ({ ...link(`/t/${slug}/plans`), label: `Switch to ${name}`, icon: Building2 })),
    Account: [
      ...THEMES.map(({ theme, label, icon }) => ({
        key: theme,
        label: `${label} theme`,
        icon,
        run: () => setTheme(theme),
      })),
      { key: "sign-out", label: "Sign out", icon: LogOut, run: signOut },
    ],
  };
}

/** Every word must appear. The default is fuzzy, and would also match the letters of an id. */
function matchWords(_key: string, search: string, keywords: string[] = []): number {
  const text = keywords.join(" ").toLowerCase();
  return Number(
    search
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word)),
  );
}

function Commands({ onDone }: { onDone: () => void }): ReactNode {
  const groups = Object.entries(useEntries()).filter(([, entries]) => entries.length > 0);
  return (
    <Command label="Search pages, Plans and commands" filter={matchWords} loop>
      <Command.Input
        placeholder="Search pages, Plans and commands"
        className="h-12 w-full border-b px-4 text-[16px] outline-none placeholder:text-muted sm:text-base"
      />
      <Command.List className="max-h-[min(24rem,60dvh)] scroll-py-2 overflow-y-auto p-1.5">
        <Command.Empty className="py-8 text-center text-muted">Nothing matches.</Command.Empty>
        {groups.map(([heading, entries]) => (
          <Command.Group
            key={heading}
            heading={<span className="block px-2.5 py-1.5 text-muted text-xs">{heading}</span>}
          >
            {entries.map(({ key, label, note = "", icon: Icon, run }) => (
              <Command.Item
                key={key}
                value={key}
                keywords={[label, note]}
                className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-hover"
                onSelect={() => {
                  onDone();
                  run();
                }}
              >
                <Icon className="size-4 shrink-0 text-muted" strokeWidth={1.75} />
                <span className="flex-1 truncate">{label}</span>
                <span className="text-muted text-xs">{note}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}

export function CommandPalette({
  open,
  onOpenChange,
}: {
  open: boolean;
  onOpenChange: (open: boolean) => void;
}): ReactNode {
  useEffect(() => {
    function toggle(event: KeyboardEvent): void {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey) || event.defaultPrevented) return;
      event.preventDefault();
      onOpenChange(!open);
    }
    document.addEventListener("keydown", toggle);
    return () => document.removeEventListener("keydown", toggle);
  }, [open, onOpenChange]);

  return (
    <Modal open={open} onOpenChange={onOpenChange} className={CENTERED_MODAL}>
      <ModalTitle className="sr-only">Command palette</ModalTitle>
      <Commands onDone={() => onOpenChange(false)} />
    </Modal>
  );
}
