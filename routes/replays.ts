import type { Routes } from "./route.js";

export const replayRoutes: Routes = async () => {};
