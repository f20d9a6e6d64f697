import type { Routes } from "./route.js";

export const appRoutes: Routes = async () => {};
