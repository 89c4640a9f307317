"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { serverApi } from "@/components/api/routes";
import { useApi } from "@/components/api/use-api";
import { Logo } from "@/components/ui/logo";
import { QueryState } from "@/components/ui/query-state";
import { SearchInput } from "@/components/ui/search-input";
import type { OpenApiDocument } from "@/lib/admin/openapi/document";
import type { ListedRoute } from "./curl";
import { RouteEntry } from "./route-entry";

const DOCUMENT = serverApi("GET /api/v1/openapi.json");

function routesOf({ paths }: OpenApiDocument, search: string): ListedRoute[] {
  const words = search.toLowerCase().split(/\s+/);
  return Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    )
    .filter(({ method, path, summary }) =>
      words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word)),
    );
}

function Routes({ api, search }: { api: OpenApiDocument; search: string }): ReactNode {
  const routes = routesOf(api, search);
  const topics = [...new Set(routes.map(({ tags }) => tags[0]))].sort();
  if (routes.length === 0) return <p className="py-10 text-center text-muted">No route matches. Try fewer words.</p>;
  return topics.map((topic) => (
    <section key={topic} aria-label={topic}>
      <h2 className="mb-2 font-semibold text-base">{topic}</h2>
      <div className="divide-y rounded-lg border bg-surface">
        {routes
          .filter(({ tags }) => tags[0] === topic)
          .map((route) => (
            <RouteEntry key={route.operationId} route={route} api={api} />
          ))}
      </div>
    </section>
  ));
}

export function ReferencePage(): ReactNode {
  const query = useApi(DOCUMENT, { staleTime: Number.POSITIVE_INFINITY });
  const [search, setSearch] = useState("");
  return (
    <main className="mx-auto flex max-w-4xl flex-col gap-6 px-4 py-8">
      <header className="flex flex-col gap-2">
        <Link href="/" className="flex w-fit items-center gap-2 font-semibold">
          <Logo className="size-5.5" />
          Countersign
        </Link>
        <h1 className="mt-2 font-semibold text-xl tracking-tight">API reference</h1>
        <p className="text-muted">
          Every route of this server. An error is <code className="font-mono text-xs">application/problem+json</code>{" "}
          with a code, and a detail that says what to do next. For a code generator, use{" "}
          <a href={DOCUMENT.url} className="text-accent underline">
            openapi.json
          </a>
          .
        </p>
      </header>
      <SearchInput label="Search routes" value={search} onChange={setSearch} />
      <QueryState query={query}>{(api) => <Routes api={api} search={search} />}</QueryState>
    </main>
  );
}
