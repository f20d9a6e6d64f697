import type { Routes } from "./route.js";

export const subjectRoutes: Routes = async () => {};
