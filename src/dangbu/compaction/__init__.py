"""A session within a budget. `dialogue` and `work` read a branch into a `digest`; `summary` and `restore` choose from
that, and `sections` words it on a `page`. `cut` says where pi's summary ends, and `trim` what is kept in memory."""
