import react from "@vitejs/plugin-react";
import { defineConfig, type Rolldown } from "vite";

// Most screens use some of these, and each would be a file of a kilobyte or two.
const COMMON = /[\\/](@mantine[\\/](core|form|hooks)|lucide-react|hub[\\/]src[\\/]ui)[\\/]/;

/** The pages that load a module: at their start, or at any time. */
function pagesWith(id: string, graph: Rolldown.ChunkingContext, when: "start" | "ever"): string[] {
  const above = new Set([id]);
  for (const each of above) {
    const { importers = [], dynamicImporters = [] } = graph.getModuleInfo(each) ?? {};
    for (const importer of importers) above.add(importer);
    if (when === "ever") for (const importer of dynamicImporters) above.add(importer);
  }
  return [...above].filter((each) => each.endsWith(".html"));
}

/** Left to itself, the bundler would split what the Hub starts with into some ninety files. */
function hubChunk(id: string, graph: Rolldown.ChunkingContext): string | null {
  const isHubs = pagesWith(id, graph, "ever").every((page) => page.endsWith("index.html"));
  return isHubs && (COMMON.test(id) || pagesWith(id, graph, "start").length > 0) ? "hub" : null;
}

export default defineConfig({
  // Relative to each page's <base>, which the server rewrites when mounted under a path.
  base: "./",
  plugins: [react()],
  worker: { format: "es" },
  build: {
    outDir: "../formgate/server/static",
    emptyOutDir: true,
    reportCompressedSize: false,
    // SurveyJS and GraphiQL's editor are each one large module, loaded only where they are used.
    chunkSizeWarningLimit: 4000,
    rolldownOptions: {
      input: ["index.html", "respond.html", "graphiql.html"],
      output: {
        codeSplitting: {
          includeDependenciesRecursively: false,
          groups: [
            // Nothing else enters these three, so what a page loads beyond them can be weighed.
            { name: "vendor-react", test: /node_modules[\\/](react|react-dom|scheduler)[\\/]/ },
            { name: "vendor-survey-core", test: /[\\/]survey-core\.mjs$/ },
            { name: "vendor-survey-react-ui", test: /[\\/]survey-react-ui\.mjs$/ },
            { name: hubChunk, debugName: "hub" },
          ],
        },
      },
      // GraphiQL ships directives for the React compiler, which mean nothing in a bundle.
      checks: { moduleLevelDirective: false },
    },
  },
  server: {
    proxy: {
      "/graphql": { target: "http://127.0.0.1:8000", ws: true },
      "/images": "http://127.0.0.1:8000",
    },
  },
});
