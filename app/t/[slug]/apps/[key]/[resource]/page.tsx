import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ResourcePage } from "@/components/catalog/resource-page";

export const metadata: Metadata = { title: "Resource" };

export default async function Page({
  params,
}: {
  params: Promise<{ key: string; resource: string }>;
}): Promise<ReactNode> {
  const { key, resource } = await params;
  return <ResourcePage key={`${key}.${resource}`} appKey={key} resourceKey={resource} />;
}
