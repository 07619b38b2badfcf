amd_block_files = files()
