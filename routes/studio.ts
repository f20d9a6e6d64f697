import type { RouteOptions, Routes } from "./route.js";

export const studioRoutes: Routes<RouteOptions & { model?: { url: string; name?: string; key?: string } }> = async () => {};
