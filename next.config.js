/** @type {import("next").NextConfig} */
const config = {
  distDir: process.env.NEXT_DIST_DIR ?? ".next",
  // `npx tsc` checks the whole project, the console included.
  typescript: { ignoreBuildErrors: true },
  agentRules: false,
  experimental: {
    // An instance that only serves agents need not hold the pages in memory.
    preloadEntriesOnStart: false,
    // The package ships no source maps, so a build need not make them.
    turbopackSourceMaps: process.env.NODE_ENV === "development",
  },
  devIndicators: false,
  poweredByHeader: false,
  images: { unoptimized: true },
  allowedDevOrigins: ["127.0.0.1"],
  turbopack: { root: import.meta.dirname },
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "X-Frame-Options", value: "DENY" },
        { key: "Referrer-Policy", value: "no-referrer" },
        { key: "Cross-Origin-Opener-Policy", value: "same-origin" },
      ],
    },
  ],
};

export default config;
