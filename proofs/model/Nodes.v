(** What holds at every node of a grown tree, in terms of the rows that reach it. *)

From Puretree Require Export Builder.

(** An address is the list of child indices from the root. *)
Fixpoint node_at (address : list nat) (t : tree) : option tree :=
  match address, t with
  | [], _ => Some t
  | i :: suffix, Fork _ children =>
      match nth_error children i with Some child => node_at suffix child | None => None end
  | _, Leaf _ => None
  end.

(** Whether a row is routed through the node at the address. *)
Fixpoint reaches (address : list nat) (t : tree) (x : row) : bool :=
  match address, t with
  | [], _ => true
  | i :: suffix, Fork s children => (branch s x =? i) &&
      match nth_error children i with Some child => reaches suffix child x | None => false end
  | _, Leaf _ => false
  end.

Lemma filter_filter {A} (p q : A -> bool) l :
  filter q (filter p l) = filter (fun a => p a && q a) l.
Proof. induction l; simpl; [| destruct (p a); simpl; rewrite IHl]; easy. Qed.

Lemma subtree_grown o address : forall depth rows t node,
  grown o depth rows t -> node_at address t = Some node ->
  grown o (length address + depth) (filter (reaches address t) rows) node.
Proof.
  induction address as [| i suffix IH]; intros depth rows t node Ht Hnode.
  - injection Hnode as <-. replace (filter _ rows) with rows; [easy |].
    clear. induction rows; simpl; now f_equal.
  - destruct Ht as [| s children _ _ _ Hchildren]; [easy |]. simpl in *.
    destruct (nth_error children i) as [child |] eqn:Hchild; [| easy].
    rewrite <- filter_filter, plus_n_Sm. apply IH; [now apply Hchildren | easy].
Qed.

Section EveryNode.
  Variables (o : options) (rows : list row) (address : list nat).
  Let node_rows := filter (reaches address (grow o rows)) rows.

  Lemma node_grown node :
    node_at address (grow o rows) = Some node -> grown o (length address) node_rows node.
  Proof. rewrite (plus_n_O (length address)). apply subtree_grown, grow_meets_specification. Qed.

  Theorem leaf_counts_its_rows counts :
    node_at address (grow o rows) = Some (Leaf counts) ->
      counts = class_counts (classes o) node_rows.
  Proof. intros H%node_grown. now inversion H. Qed.

  Theorem leaf_iff_terminal node : node_at address (grow o rows) = Some node ->
    ((exists counts, node = Leaf counts) <-> terminal o (length address) node_rows).
  Proof. intros []%node_grown; split; eauto; [now intros [] | easy]. Qed.

  Theorem split_is_first_best s children : node_at address (grow o rows) = Some (Fork s children) ->
    first_best (split_score o node_rows) (ordered_candidates o node_rows) s.
  Proof. intros H%node_grown. now inversion H. Qed.

  Theorem no_threshold_scores_higher s children c t :
    node_at address (grow o rows) = Some (Fork s children) ->
    nth_error (kinds o) c = Some Numeric ->
    legal (min_leaf o) node_rows (Build_split c (AtMost t)) = true ->
    (split_score o node_rows (Build_split c (AtMost t)) <= split_score o node_rows s)%Q.
  Proof.
    intros Hbest%split_is_first_best Hkind Hlegal.
    destruct (candidates_cover_thresholds _ _ _ _ _ Hkind Hlegal)
      as (m & Hm%in_ordered_candidates & Hsame).
    unfold split_score at 1, tabulate. rewrite <- Hsame. apply (first_best_max _ _ _ _ Hbest Hm).
  Qed.
End EveryNode.
