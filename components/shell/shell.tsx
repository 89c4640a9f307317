"use client";

import { Menu, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { hasCode } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { TenantProvider, useTenant } from "@/components/api/tenant";
import { ClosedTenant } from "@/components/sign-in/closed-tenant";
import { Button } from "@/components/ui/button";
import { Modal, ModalTitle } from "@/components/ui/dialog";
import { StandalonePage } from "@/components/ui/standalone-page";
import { CommandPalette } from "./command-palette";
import { PageGuard } from "./page-guard";
import { Sidebar } from "./sidebar";

export function Shell({ slug, children }: { slug: string; children: ReactNode }): ReactNode {
  const { data: me, error, refetch } = useMe();
  if (!me && error && !hasCode(error, "unauthenticated")) {
    return (
      <StandalonePage title="The console could not be loaded" description={error.message}>
        <Button onClick={() => refetch()}>Try again</Button>
      </StandalonePage>
    );
  }
  if (!me)
    return <div role="status" aria-label="Loading" className="h-dvh border-r bg-canvas max-md:invisible md:w-56" />;

  const membership = me.tenants.find((tenant) => tenant.slug === slug);
  if (!membership) return <ClosedTenant me={me} slug={slug} />;
  return (
    <TenantProvider key={slug} me={me} membership={membership}>
      <Frame>{children}</Frame>
    </TenantProvider>
  );
}

function Frame({ children }: { children: ReactNode }): ReactNode {
  const tenant = useTenant();
  const [drawerOpen, setDrawerOpen] = useState(false);
  const [paletteOpen, setPaletteOpen] = useState(false);

  function openPalette(): void {
    setDrawerOpen(false);
    setPaletteOpen(true);
  }

  return (
    <div className="flex min-h-dvh flex-col md:pl-56">
      <a href="#content" className="fixed -top-20 left-2 z-50 rounded-md bg-raised px-3 py-2 shadow-pop focus:top-2">
        Skip to content
      </a>
      <aside aria-label="Sidebar" className="fixed inset-y-0 left-0 w-56 border-r bg-canvas max-md:hidden">
        <Sidebar onSearch={openPalette} />
      </aside>
      <header className="flex h-12 items-center gap-2 border-b bg-canvas px-2 md:hidden">
        <Button variant="ghost" size="icon" aria-label="Open the menu" onClick={() => setDrawerOpen(true)}>
          <Menu />
        </Button>
        <span className="flex-1 truncate font-semibold">{tenant.name}</span>
        <Button variant="ghost" size="icon" aria-label="Go to…" onClick={openPalette}>
          <Search />
        </Button>
      </header>
      <Modal open={drawerOpen} onOpenChange={setDrawerOpen} className="inset-y-0 left-0 w-72 border-r bg-canvas">
        <ModalTitle className="sr-only">Menu</ModalTitle>
        <Sidebar onSearch={openPalette} onNavigate={() => setDrawerOpen(false)} />
      </Modal>
      <main id="content" tabIndex={-1} className="flex min-w-0 flex-1 flex-col outline-none">
        <PageGuard>{children}</PageGuard>
      </main>
      <CommandPalette open={paletteOpen} onOpenChange={setPaletteOpen} />
    </div>
  );
}
