(** The model on XOR, where every root split has gain 0 and tie breaking decides. *)

From Puretree Require Import Scores Builder.

Definition xor_rows : list row :=
  [Build_row [0; 0]%Z 0; Build_row [0; 1]%Z 1; Build_row [1; 0]%Z 1; Build_row [1; 1]%Z 0].

Definition by_entropy (rule : tie_rule) : options :=
  {| kinds := [Numeric; Numeric]; classes := 2; score := entropy_score;
     max_depth := None; min_leaf := 1; ties := rule |}.

Definition fork_at_half (c : nat) : list tree -> tree :=
  Fork {| column := c; test := AtMost (1 # 2) |}.

Definition xor_tree (root_column child_column : nat) : tree :=
  fork_at_half root_column
    [fork_at_half child_column [Leaf [1; 0]; Leaf [0; 1]];
     fork_at_half child_column [Leaf [0; 1]; Leaf [1; 0]]].

Example xor_is_learnt :
  grow (by_entropy First) xor_rows = xor_tree 0 1 /\ grow (by_entropy Last) xor_rows = xor_tree 1 0.
Proof. now split. Qed.
