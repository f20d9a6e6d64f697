import type { Routes } from "./route.js";

export const sessionRoutes: Routes = async () => {};
