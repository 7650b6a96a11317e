teams     = ["sales", "support"]
exclusive = true
