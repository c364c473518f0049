throw new Error("The guard is not built yet.");
