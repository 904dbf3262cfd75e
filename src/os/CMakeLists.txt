shim_layer(os USES shim_rpc Threads::Threads $<TARGET_NAME_IF_EXISTS:Boost::process>)
