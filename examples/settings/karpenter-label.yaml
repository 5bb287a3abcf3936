karpenterVersion: "1.8"
