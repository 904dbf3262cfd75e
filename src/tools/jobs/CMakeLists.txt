shim_layer(tools_jobs USES shim_tools_common shim_jobs)
