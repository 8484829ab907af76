(** The laws and the model combined: every split of the model's tree has the highest real-valued
    gain of all legal splits of its node, enumerated or not. *)

From Puretree Require Import Exact Nodes Fit.
Open Scope R_scope.

Lemma sum_list_rev {A} (f : A -> R) l : sum_list f (rev l) = sum_list f l.
Proof.
  induction l as [| a l IH]; [easy |]. simpl. rewrite <- IH. clear. induction (rev l); simpl; lra.
Qed.

Lemma sum_list_seq (f : nat -> R) n : sum_list f (seq 0 n) = sum n f.
Proof.
  rewrite <- (sum_nth f _ O), seq_length. apply sum_ext. intros i Hi. now rewrite seq_nth.
Qed.

Lemma sum_list_map {A B} (f : B -> R) (g : A -> B) l :
  sum_list f (map g l) = sum_list (fun a => f (g a)) l.
Proof. induction l; simpl; congruence. Qed.

(** Every row goes to exactly one child. *)
Lemma count_parts s rows j : (forall x, In x rows -> (branch s x < arity s)%nat) ->
  sum (arity s) (fun i => INR (count (part s rows i) j)) = INR (count rows j).
Proof.
  induction rows as [| x rows IH]; intros Hbranch; [now apply sum_zero |].
  set (current := if label x =? j then 1 else 0).
  assert (forall l, INR (count (x :: l) j) = current + INR (count l j)) as Hcons.
  { intros l. unfold count, current. simpl filter.
    destruct (label x =? j); [apply S_O_plus_INR | lra]. }
  rewrite Hcons, <- IH, <- (sum_single (arity s) (branch s x) (fun _ => current)), <- sum_plus
    by auto using in_eq, in_cons.
  apply sum_ext. intros i _. unfold part. simpl filter.
  destruct (branch s x =? i); [apply Hcons | lra].
Qed.

Section Node.
  Variables (o : options) (rows : list row).
  Hypothesis Hdeclared : forall x, In x rows -> declared o x.
  Let k := classes o.

  Lemma parent_of_split s j : admissible (kinds o) s -> (j < k)%nat ->
    parent (length (tabulate k s rows)) (real_table (tabulate k s rows)) j = INR (count rows j).
  Proof.
    intros Hs Hj. unfold parent, real_table, tabulate, parts.
    rewrite (sum_nth (fun v => real_counts v j)), !sum_list_map, sum_list_seq.
    rewrite <- (count_parts s) by eauto using branch_exists.
    apply sum_ext. intros i _. unfold real_counts. now rewrite nth_class_counts.
  Qed.

  Lemma splits_have_same_node s s' :
    admissible (kinds o) s -> admissible (kinds o) s' -> legal (min_leaf o) rows s' = true ->
    same_node k (tabulate k s rows) (tabulate k s' rows).
  Proof.
    intros Hs Hs' (x & _ & Hx & _)%legal_separates.
    assert (forall s, has_classes k (tabulate k s rows)).
    { intros. apply Forall_map, Forall_forall. intros. unfold class_counts.
      now rewrite map_length, seq_length. }
    repeat split; auto; [| intros; now rewrite !parent_of_split].
    unfold real_total. rewrite <- sum_parent, (sum_ext _ _ _ (fun j => parent_of_split s' j Hs')).
    apply (Rlt_le_trans _ (INR (count rows (label x)))).
    - apply lt_0_INR, count_positive. eauto.
    - apply (term_le_sum k (fun j => INR (count rows j))); [intros j _; apply pos_INR |].
      now apply Hdeclared.
  Qed.

  Lemma first_best_has_highest_gain phi s other :
    orders_as_gain (score o) phi -> first_best (split_score o rows) (ordered_candidates o rows) s ->
    admissible (kinds o) other -> legal (min_leaf o) rows other = true ->
    real_gain k (phi k) (tabulate k other rows) <= real_gain k (phi k) (tabulate k s rows).
  Proof.
    intros Horder Hbest Hadmissible Hlegal. destruct (chosen_sound _ _ _ Hbest).
    destruct (candidates_cover_splits _ _ _ _ Hadmissible Hlegal) as (listed & Hlisted & Hsame).
    destruct (candidates_sound _ _ _ _ Hlisted).
    apply (Rle_trans _ (real_gain k (phi k) (tabulate k listed rows))).
    - apply real_gain_le; [now apply splits_have_same_node |]. rewrite !real_cost_sum_list.
      unfold tabulate.
      destruct Hsame as [-> | ->]; rewrite ?map_rev, ?sum_list_rev; lra.
    - apply Horder; [now apply splits_have_same_node |].
      now apply (first_best_max _ _ _ _ Hbest), in_ordered_candidates.
  Qed.
End Node.

Theorem every_split_maximises_gain o phi rows address s children other :
  let k := classes o in
  let node_rows := filter (reaches address (grow o rows)) rows in
  orders_as_gain (score o) phi -> Forall (declared o) rows ->
  node_at address (grow o rows) = Some (Fork s children) ->
  admissible (kinds o) other -> legal (min_leaf o) node_rows other = true ->
  real_gain k (phi k) (tabulate k other node_rows) <= real_gain k (phi k) (tabulate k s node_rows).
Proof.
  intros k node_rows Horder Hdeclared Hbest%split_is_first_best.
  apply first_best_has_highest_gain; [| easy ..].
  intros x [Hx _]%filter_In. revert x Hx. now apply Forall_forall.
Qed.
