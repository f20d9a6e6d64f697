import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.MULLION_URL ?? "http://127.0.0.1:4141";

export default defineConfig({
  base: "/studio/",
  plugins: [react()],
  build: {
    outDir: "../dist/studio",
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    // React and the plots, which the first page needs, so splitting would not make it start sooner.
    chunkSizeWarningLimit: 800,
    license: { fileName: "licenses.txt" },
  },
  // For `vite studio`: all but Studio's own files comes from a running server.
  server: {
    proxy: {
      "^/(apps|turns|caller|docs|openapi|studio/model)": {
        target: server,
        changeOrigin: true,
        headers: { origin: server },
      },
    },
  },
});
